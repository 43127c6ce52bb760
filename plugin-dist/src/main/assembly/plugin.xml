<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
    <id>plugin</id>
    <formats>
        <format>zip</format>
    </formats>
    <baseDirectory>openobserve</baseDirectory>
    <dependencySets>
        <dependencySet>
            <useProjectArtifact>false</useProjectArtifact>
            <outputFileNameMapping>${artifact.groupId}_${artifact.artifactId}-${artifact.baseVersion}${dashClassifier?}.jar</outputFileNameMapping>
            <excludes>
                <!-- Trino supplies these to its plugins. -->
                <exclude>io.trino:trino-spi</exclude>
                <exclude>io.airlift:slice</exclude>
                <exclude>com.fasterxml.jackson.core:jackson-annotations</exclude>
                <exclude>io.opentelemetry:opentelemetry-api</exclude>
                <exclude>io.opentelemetry:opentelemetry-context</exclude>
            </excludes>
        </dependencySet>
    </dependencySets>
</assembly>
