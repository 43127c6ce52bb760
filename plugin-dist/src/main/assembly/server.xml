<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
    <id>server</id>
    <formats>
        <!-- Its jars are compressed already. -->
        <format>tar</format>
    </formats>
    <fileSets>
        <fileSet>
            <directory>${project.basedir}/..</directory>
            <outputDirectory>.</outputDirectory>
            <fileMode>0644</fileMode>
            <includes>
                <include>*.md</include>
                <include>LICENSE</include>
                <include>docs/*.md</include>
                <!-- By name: any other file there holds the settings of whoever builds. -->
                <include>etc/jvm.config</include>
                <include>etc/o2.properties</include>
                <include>etc/shipped-rules/*.yaml</include>
            </includes>
        </fileSet>
    </fileSets>
    <files>
        <file>
            <source>${project.basedir}/../o2</source>
            <outputDirectory>bin</outputDirectory>
            <fileMode>0755</fileMode>
        </file>
        <!-- So that every command in the manual works here as it is written. -->
        <file>
            <source>${project.basedir}/../o2</source>
            <fileMode>0755</fileMode>
        </file>
    </files>
    <moduleSets>
        <moduleSet>
            <useAllReactorProjects>true</useAllReactorProjects>
            <includes>
                <include>io.o2lake:o2-cli</include>
            </includes>
            <binaries>
                <unpack>false</unpack>
                <outputDirectory>lib</outputDirectory>
                <outputFileNameMapping>${module.groupId}_${module.artifactId}-${module.version}.jar</outputFileNameMapping>
                <dependencySets>
                    <dependencySet>
                        <useProjectArtifact>false</useProjectArtifact>
                        <outputFileNameMapping>${artifact.groupId}_${artifact.artifactId}-${artifact.baseVersion}${dashClassifier?}.jar</outputFileNameMapping>
                        <excludes>
                            <exclude>io.opentelemetry:opentelemetry-sdk-testing</exclude>
                        </excludes>
                    </dependencySet>
                </dependencySets>
            </binaries>
        </moduleSet>
    </moduleSets>
</assembly>
