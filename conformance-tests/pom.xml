<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tidelog</groupId>
    <artifactId>tidelog-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>tidelog-conformance-tests</artifactId>
  <name>Tidelog conformance tests</name>

  <properties>
    <module.name>dev.tidelog.conformance</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tidelog</groupId>
      <artifactId>tidelog-kernel</artifactId>
    </dependency>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-kernel-api</artifactId>
      <version>${delta.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-kernel-defaults</artifactId>
      <version>${delta.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
