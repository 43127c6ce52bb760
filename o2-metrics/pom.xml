<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>io.o2lake</groupId>
        <artifactId>o2-root</artifactId>
        <version>0.1.0-SNAPSHOT</version>
    </parent>

    <artifactId>o2-metrics</artifactId>
    <description>How series lie in the lake: the one series source</description>

    <dependencies>
        <dependency>
            <groupId>io.o2lake</groupId>
            <artifactId>o2-lake</artifactId>
            <version>${project.version}</version>
        </dependency>
        <dependency>
            <groupId>io.o2lake</groupId>
            <artifactId>o2-promql</artifactId>
            <version>${project.version}</version>
        </dependency>
    </dependencies>
</project>
