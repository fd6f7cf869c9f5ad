<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.quorate</groupId>
    <artifactId>quorate-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>quorate-node-protocol</artifactId>
  <description>Kafka's requests and responses as typed calls, and one description of each API.</description>

  <dependencies>
    <dependency>
      <groupId>dev.quorate</groupId>
      <artifactId>quorate-node-foundation</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.quorate</groupId>
      <artifactId>quorate-raft</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.quorate</groupId>
      <artifactId>quorate-storage</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.quorate</groupId>
      <artifactId>quorate-node-foundation</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
