/// Filters, joins, groups, totals, sorts, partitions and counts data files of any size. Start at [dev.tally.Job].
module dev.tally {
    requires transitive org.jspecify;
    requires com.ibm.icu;
    requires jdk.jfr;
    // For direct writes, and for the zstd library.
    requires jdk.unsupported;
    requires org.apache.commons.compress;
    requires org.safere;
    requires tools.jackson.core;

    // Optional formats. OptionalLibrary links the libraries that cannot be named here.
    requires static com.github.luben.zstd_jni;
    requires static dev.hardwood.core;
    requires static org.dhatim.fastexcel.reader;

    exports dev.tally;

    // The Hadoop engine schedules the same steps. The command runs from the class path, and needs no exports.
    exports dev.tally.concurrent to
            dev.tally.hadoop;
    exports dev.tally.exchange to
            dev.tally.hadoop;
    exports dev.tally.exec to
            dev.tally.hadoop;
    exports dev.tally.exec.aggregate to
            dev.tally.hadoop;
    exports dev.tally.exec.output to
            dev.tally.hadoop;
    exports dev.tally.exec.scan to
            dev.tally.hadoop;
    exports dev.tally.exec.sort to
            dev.tally.hadoop;
    exports dev.tally.exec.window to
            dev.tally.hadoop;
    exports dev.tally.expression to
            dev.tally.hadoop;
    exports dev.tally.filesystem to
            dev.tally.hadoop;
    exports dev.tally.format.io to
            dev.tally.hadoop;
    exports dev.tally.format.sniff to
            dev.tally.hadoop;
    exports dev.tally.format.table to
            dev.tally.hadoop;
    exports dev.tally.format.xlsx to
            dev.tally.hadoop;
    exports dev.tally.hash to
            dev.tally.hadoop;
    exports dev.tally.memory to
            dev.tally.hadoop;
    exports dev.tally.planner to
            dev.tally.hadoop;
    exports dev.tally.planner.tree to
            dev.tally.hadoop;
    exports dev.tally.runtime to
            dev.tally.hadoop;
    exports dev.tally.stage to
            dev.tally.hadoop;
    exports dev.tally.type to
            dev.tally.hadoop;
    exports dev.tally.util to
            dev.tally.hadoop;
    exports dev.tally.vector to
            dev.tally.hadoop;

    uses dev.tally.filesystem.StorageProvider;
}
