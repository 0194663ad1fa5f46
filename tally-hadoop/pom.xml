<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tally</groupId>
    <artifactId>tally-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tally-hadoop</artifactId>
  <description>Runs jobs on Hadoop MapReduce, and reads and writes HDFS.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tally</groupId>
      <artifactId>tally-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-runtime</artifactId>
      <version>${hadoop.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <!-- Silences Hadoop's log. The version is that of the slf4j-api which Hadoop brings. -->
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>1.7.36</version>
      <scope>test</scope>
    </dependency>
    <!-- The optional formats that the tests read. -->
    <dependency>
      <groupId>dev.hardwood</groupId>
      <artifactId>hardwood-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.dhatim</groupId>
      <artifactId>fastexcel-reader</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.orc</groupId>
      <artifactId>orc-core</artifactId>
      <classifier>nohive</classifier>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.orc</groupId>
      <artifactId>orc-format</artifactId>
      <classifier>nohive</classifier>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <properties>
    <argLine>-XX:+UseSerialGC -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow</argLine>
    <!-- Tests use Hadoop's shaded client, as users do. Its servers run in processes of their own. -->
    <maven.test.dependency.excludes>org.apache.hadoop:hadoop-common,org.apache.hadoop:hadoop-auth,org.apache.hadoop:hadoop-registry,org.apache.hadoop:hadoop-hdfs*,org.apache.hadoop:hadoop-yarn-*,org.apache.hadoop:hadoop-mapreduce-*,org.slf4j:slf4j-reload4j</maven.test.dependency.excludes>
  </properties>

  <profiles>
    <!-- The tests on a real HDFS and YARN. On unless -Dquick is given. -->
    <profile>
      <id>cluster</id>
      <activation>
        <property><name>!quick</name></property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.apache.hadoop</groupId>
          <artifactId>hadoop-minicluster</artifactId>
          <version>${hadoop.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <phase>pre-integration-test</phase>
                <goals><goal>build-classpath</goal></goals>
                <configuration>
                  <outputFile>${project.build.directory}/cluster.classpath</outputFile>
                  <!-- The nodes have Hadoop alone, so that a library which tally fails to ship is missed. -->
                  <excludeArtifactIds>
                    hadoop-client-api,hadoop-client-runtime,slf4j-nop,tally-core,icu4j,aircompressor-v3,safere,fastexcel-reader,aalto-xml,hardwood-core
                  </excludeArtifactIds>
                  <excludeGroupIds>tools.jackson</excludeGroupIds>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <executions>
              <execution>
                <goals><goal>integration-test</goal><goal>verify</goal></goals>
                <configuration>
                  <classesDirectory>${project.build.outputDirectory}</classesDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
