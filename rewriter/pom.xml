<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.skiplocked</groupId>
    <artifactId>skiplocked-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>skiplocked-rewriter</artifactId>
  <name>skiplocked rewriter</name>
  <description>SQL text in, a plan out. Does no I/O.</description>

  <dependencies>
    <dependency>
      <groupId>com.github.jsqlparser</groupId>
      <artifactId>jsqlparser</artifactId>
      <version>5.4</version>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
