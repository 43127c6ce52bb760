<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>io.o2lake</groupId>
        <artifactId>o2-root</artifactId>
        <version>0.1.0-SNAPSHOT</version>
    </parent>

    <artifactId>trino-openobserve-connector</artifactId>
    <description>Turns Trino's plans into lake scans; SQL functions</description>

    <dependencies>
        <dependency>
            <groupId>io.o2lake</groupId>
            <artifactId>o2-lake</artifactId>
            <version>${project.version}</version>
        </dependency>
        <dependency>
            <groupId>io.o2lake</groupId>
            <artifactId>o2-metrics</artifactId>
            <version>${project.version}</version>
        </dependency>
        <dependency>
            <groupId>io.trino</groupId>
            <artifactId>trino-plugin-toolkit</artifactId>
        </dependency>
        <dependency>
            <groupId>io.o2lake</groupId>
            <artifactId>o2-ingester</artifactId>
            <version>${project.version}</version>
            <scope>test</scope>
        </dependency>
        <dependency>
            <groupId>io.o2lake</groupId>
            <artifactId>o2-ingester</artifactId>
            <version>${project.version}</version>
            <type>test-jar</type>
            <scope>test</scope>
        </dependency>
        <dependency>
            <groupId>io.trino</groupId>
            <artifactId>trino-main</artifactId>
            <scope>test</scope>
        </dependency>
        <dependency>
            <groupId>io.trino</groupId>
            <artifactId>trino-testing</artifactId>
            <scope>test</scope>
        </dependency>
    </dependencies>
</project>
