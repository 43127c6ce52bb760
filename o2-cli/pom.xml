<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>io.o2lake</groupId>
        <artifactId>o2-root</artifactId>
        <version>0.1.0-SNAPSHOT</version>
    </parent>

    <artifactId>o2-cli</artifactId>
    <description>The o2 command; wires roles into a process</description>

    <dependencies>
        <dependency>
            <groupId>io.o2lake</groupId>
            <artifactId>o2-ingester</artifactId>
            <version>${project.version}</version>
        </dependency>
        <dependency>
            <groupId>io.o2lake</groupId>
            <artifactId>o2-trino-host</artifactId>
            <version>${project.version}</version>
        </dependency>
        <dependency>
            <groupId>info.picocli</groupId>
            <artifactId>picocli</artifactId>
        </dependency>
        <dependency>
            <groupId>io.trino</groupId>
            <artifactId>trino-jdbc</artifactId>
        </dependency>
        <dependency>
            <groupId>io.o2lake</groupId>
            <artifactId>o2-compactor</artifactId>
            <version>${project.version}</version>
        </dependency>
        <dependency>
            <groupId>io.o2lake</groupId>
            <artifactId>o2-gateway</artifactId>
            <version>${project.version}</version>
        </dependency>
        <dependency>
            <groupId>io.o2lake</groupId>
            <artifactId>o2-scheduler</artifactId>
            <version>${project.version}</version>
        </dependency>
        <dependency>
            <groupId>io.airlift</groupId>
            <artifactId>configuration-testing</artifactId>
            <scope>test</scope>
        </dependency>
    </dependencies>

    <build>
        <finalName>${project.artifactId}</finalName>
        <plugins>
            <plugin>
                <artifactId>maven-dependency-plugin</artifactId>
            </plugin>
        </plugins>
    </build>
</project>
