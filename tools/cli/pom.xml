<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tidelog</groupId>
    <artifactId>tidelog-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>tidelog-cli</artifactId>
  <name>Tidelog command line</name>

  <properties>
    <module.name>dev.tidelog.cli</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tidelog</groupId>
      <artifactId>tidelog-kernel</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
  </dependencies>
</project>
