<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.quorate</groupId>
    <artifactId>quorate-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>quorate-library</artifactId>
  <packaging>pom</packaging>
  <description>The jars for applications. Each hides all but its API, so that it clashes with nothing.</description>

  <build>
    <resources>
      <!-- What the jars of the libraries inside do not carry themselves. -->
      <resource>
        <directory>${maven.multiModuleProjectDirectory}/distribution/licenses</directory>
        <targetPath>META-INF/licenses</targetPath>
        <includes>
          <include>THIRD-PARTY.md</include>
          <include>netty/*</include>
        </includes>
      </resource>
    </resources>

    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <configuration>
            <!-- Or a second build would shade the first one's result, whose classes would win. -->
            <forceCreation>true</forceCreation>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.2</version>
          <executions>
            <execution>
              <goals>
                <goal>shade</goal>
              </goals>
            </execution>
          </executions>
          <configuration>
            <promoteTransitiveDependencies>true</promoteTransitiveDependencies>
            <artifactSet>
              <excludes>
                <exclude>org.slf4j:slf4j-api</exclude>
                <exclude>org.jspecify:jspecify</exclude>
              </excludes>
            </artifactSet>
            <filters>
              <filter>
                <artifact>*:*</artifact>
                <excludes>
                  <!-- Netty falls back on the JDK's selectors, which need no permission to load native code. -->
                  <exclude>META-INF/native*/**</exclude>
                  <exclude>META-INF/maven/**</exclude>
                  <exclude>META-INF/versions/**</exclude>
                  <exclude>META-INF/services/reactor.*</exclude>
                  <exclude>META-INF/io.netty.versions.properties</exclude>
                  <exclude>META-INF/MANIFEST.MF</exclude>
                  <exclude>module-info.class</exclude>
                  <!-- These would mask the files of the application's own Kafka client. -->
                  <exclude>kafka/**</exclude>
                  <exclude>common/**</exclude>
                  <!-- The workings of Kafka's clients and their telemetry: half of that jar, and never loaded. -->
                  <exclude>org/apache/kafka/clients/*/internals/**</exclude>
                  <exclude>org/apache/kafka/shaded/**</exclude>
                </excludes>
              </filter>
            </filters>
            <relocations>
              <relocation>
                <pattern>dev.quorate.</pattern>
                <shadedPattern>${api.package}.internal.</shadedPattern>
                <excludes>
                  <exclude>${api.package}.**</exclude>
                </excludes>
              </relocation>
              <relocation>
                <pattern>org.apache.kafka.</pattern>
                <shadedPattern>${api.package}.internal.org.apache.kafka.</shadedPattern>
                <excludes>
                  <!-- Only a setting's value: the name of Kafka's own authorizer. -->
                  <exclude>org.apache.kafka.metadata.**</exclude>
                </excludes>
              </relocation>
              <relocation>
                <pattern>io.netty</pattern>
                <shadedPattern>${api.package}.internal.io.netty</shadedPattern>
              </relocation>
              <relocation>
                <pattern>com.fasterxml.</pattern>
                <shadedPattern>${api.package}.internal.com.fasterxml.</shadedPattern>
              </relocation>
              <relocation>
                <pattern>org.agrona.</pattern>
                <shadedPattern>${api.package}.internal.org.agrona.</shadedPattern>
              </relocation>
              <relocation>
                <pattern>org.jose4j.</pattern>
                <shadedPattern>${api.package}.internal.org.jose4j.</shadedPattern>
              </relocation>
              <!-- Kafka's login modules register SASL providers for the whole JVM. Renamed, these serve nobody,
                   and the application's own client finds its own. -->
              <relocation>
                <pattern>^(Sasl(Client|Server)Factory\.|SASL/\w+ (Client|Server) Provider$|Simple SASL/PLAIN )</pattern>
                <shadedPattern>Unused$1</shadedPattern>
                <rawString>true</rawString>
              </relocation>
            </relocations>
            <transformers>
              <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
              <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheLicenseResourceTransformer"/>
              <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                <resource>META-INF/LICENSE.txt</resource>
                <file>${maven.multiModuleProjectDirectory}/LICENSE</file>
              </transformer>
              <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                <resource>META-INF/NOTICE</resource>
              </transformer>
            </transformers>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>

    <plugins>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.12.0</version>
        <executions>
          <execution>
            <goals>
              <goal>jar</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <sourcepath>${api.sources}</sourcepath>
          <subpackages>${api.package}</subpackages>
          <show>public</show>
          <doclint>all,-missing</doclint>
          <detectOfflineLinks>false</detectOfflineLinks>
          <quiet>true</quiet>
          <additionalJOption>-J-XX:TieredStopAtLevel=1</additionalJOption>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
