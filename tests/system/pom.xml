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

  <artifactId>quorate-system-tests</artifactId>
  <description>Tests on real processes, beside stock Kafka.</description>

  <properties>
    <not.shipped>true</not.shipped>
    <!-- How many test classes run at once. Each JVM claims its own ports and directories. -->
    <system.forks>1</system.forks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.quorate</groupId>
      <artifactId>quorate-harness</artifactId>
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
      <artifactId>quorate-node-transport</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.quorate</groupId>
      <artifactId>quorate-simulation</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-metadata</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-server-common</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-raft</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kerby</groupId>
      <artifactId>kerb-simplekdc</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <forkCount>${system.forks}</forkCount>
          <!-- By package, so the two longest classes, in chaos and differential, start early. -->
          <runOrder>alphabetical</runOrder>
          <systemPropertyVariables>
            <!-- Kafka's clients warn of every outage that the tests cause. -->
            <quorate.log.level>OFF</quorate.log.level>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
