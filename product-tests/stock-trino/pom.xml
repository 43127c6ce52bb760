<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>io.o2lake</groupId>
        <artifactId>o2-root</artifactId>
        <version>0.1.0-SNAPSHOT</version>
        <relativePath>../..</relativePath>
    </parent>

    <artifactId>stock-trino</artifactId>
    <packaging>pom</packaging>
    <description>Trino's own class path, client and TPC-H plugin, for the product tests</description>

    <dependencies>
        <dependency>
            <groupId>io.trino</groupId>
            <artifactId>trino-main</artifactId>
        </dependency>
    </dependencies>

    <build>
        <plugins>
            <plugin>
                <artifactId>maven-dependency-plugin</artifactId>
                <executions>
                    <execution>
                        <phase>pre-integration-test</phase>
                        <goals>
                            <goal>copy</goal>
                        </goals>
                        <configuration>
                            <outputDirectory>${project.build.directory}</outputDirectory>
                            <stripVersion>true</stripVersion>
                            <artifactItems>
                                <!-- The newest that can be had through Maven. -->
                                <artifactItem>
                                    <groupId>io.trino</groupId>
                                    <artifactId>trino-cli</artifactId>
                                    <version>476</version>
                                    <classifier>executable</classifier>
                                </artifactItem>
                                <artifactItem>
                                    <groupId>io.trino</groupId>
                                    <artifactId>trino-tpch</artifactId>
                                    <version>${trino.version}</version>
                                </artifactItem>
                                <artifactItem>
                                    <groupId>io.trino.tpch</groupId>
                                    <artifactId>tpch</artifactId>
                                    <version>1.4</version>
                                </artifactItem>
                            </artifactItems>
                        </configuration>
                    </execution>
                </executions>
            </plugin>
        </plugins>
    </build>
</project>
