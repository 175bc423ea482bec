<!-- Only names the jars that Answer.java needs. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>cutoff</groupId>
  <artifactId>pinot-replies</artifactId>
  <version>1</version>
  <!-- Pinot's own choice of each library's version. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.apache.pinot</groupId>
        <artifactId>pinot</artifactId>
        <version>1.4.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>
  <dependencies>
    <dependency>
      <groupId>org.apache.pinot</groupId>
      <artifactId>pinot-core</artifactId>
      <version>1.4.0</version>
    </dependency>
  </dependencies>
</project>
