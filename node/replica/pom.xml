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

  <artifactId>quorate-node-replica</artifactId>
  <description>The Raft loop, the state loop and the workers that keep one copy of the log.</description>

  <dependencies>
    <dependency>
      <groupId>dev.quorate</groupId>
      <artifactId>quorate-node-role</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.quorate</groupId>
      <artifactId>quorate-node-transport</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.quorate</groupId>
      <artifactId>quorate-node-foundation</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.quorate</groupId>
      <artifactId>quorate-node-protocol</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.quorate</groupId>
      <artifactId>quorate-storage</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
