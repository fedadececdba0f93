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
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Input past a limit must be refused under a small heap. -->
          <argLine>-Xmx128m</argLine>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
