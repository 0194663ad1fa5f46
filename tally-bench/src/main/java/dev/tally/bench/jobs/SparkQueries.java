package dev.tally.bench.jobs;

import java.util.Map;
import java.util.Set;

/// The jobs that are measured on a cluster, in Spark SQL.
public final class SparkQueries {
    public static final Map<String, PeerQuery> BY_JOB_NAME = Map.of(
            "sales", createQuery("""
                    select salesman, sum(amount) as total from data
                    where day between '2015-05-01' and '2015-05-31' group by salesman order by total desc"""),
            "pairs", createQuery("select * from data order by c1 + c2 desc"),
            "words", createQuery("""
                    select word, count(*) as n from (select explode(split(line, ' ')) as word from data)
                    group by word order by contains(word, 'jxch') desc, n desc"""),
            "bills", createQuery("""
                    select phone, sum(base) as b, sum(voice) as v, sum(message) as m, sum(bills.data) as d,
                      b + v + m + d as total
                    from data as bills group by phone order by total"""),
            "scores",
                    new PeerQuery(
                            "select *, chinese + math + english as total from data order by total desc, chinese desc",
                            """
                    select count_if(chinese >= 60) as `语文及格`, count_if(chinese < 60) as `语文不及格`,
                      count_if(math >= 60) as `数学及格`, count_if(math < 60) as `数学不及格`,
                      count_if(english >= 60) as `英语及格`, count_if(english < 60) as `英语不及格` from data""",
                            Set.of()),
            "join-large",
                    createQuery(
                            "select city, sum(voice) from data join joined using (phone) group by city order by city"));

    private SparkQueries() {}

    private static PeerQuery createQuery(String sql) {
        return new PeerQuery(sql, "", Set.of());
    }
}
