package io.linekeeper.job;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.linekeeper.job.config.Providers;
import org.junit.jupiter.api.Test;

/** The boundaries that let a provider be one package, and the simulation run production code. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.linekeeper");

  private static final String[] DIALECTS =
      Providers.load().stream()
          .map(dialect -> dialect.getClass().getPackageName() + "..")
          .toArray(String[]::new);

  private static final DescribedPredicate<JavaClass> SEAM_AND_DIALECTS =
      resideInAnyPackage(DIALECTS)
          .or(resideInAnyPackage("..connectors.dialect..", "..connectors.json.."));

  /** What the simulation runs: all but the shells that tie it to Flink. */
  private static final DescribedPredicate<JavaClass> LOGIC =
      SEAM_AND_DIALECTS
          .or(resideInAnyPackage("..connectors.driver..", "..job.guard..", "..job.supervisor.."))
          .and(
              DescribedPredicate.describe(
                  "are no Flink shell",
                  type ->
                      !type.getName()
                          .matches(
                              ".*\\.(\\w+Operator|KeyedStorages|Router|\\w+Metrics)(\\$.*)?")));

  @Test
  void aDialectKnowsOnlyTheSeamAndPlainData() {
    classes()
        .that(SEAM_AND_DIALECTS)
        .should()
        .onlyDependOnClassesThat(
            SEAM_AND_DIALECTS.or(
                resideInAnyPackage(
                    "java..",
                    "org.jspecify..",
                    "com.fasterxml.jackson.core..",
                    "io.linekeeper.schema",
                    "io.linekeeper.schema.event",
                    "io.linekeeper.schema.message",
                    "")))
        .check(CLASSES);
  }

  @Test
  void dialectsDoNotKnowEachOtherAndOnlyTheRegistryKnowsThem() {
    for (String dialect : DIALECTS) {
      noClasses()
          .that()
          .resideOutsideOfPackage(dialect)
          .and()
          .doNotHaveFullyQualifiedName(Providers.class.getName())
          .should()
          .dependOnClassesThat()
          .resideInAPackage(dialect)
          .check(CLASSES);
    }
  }

  @Test
  void logicReadsNoClockAndStartsNoThread() {
    noClasses()
        .that(LOGIC)
        .should()
        .accessTargetWhere(
            DescribedPredicate.<JavaAccess<?>>describe(
                "is a clock, a thread or a pool",
                access ->
                    access
                        .getTarget()
                        .getFullName()
                        .matches(
                            "java\\.lang\\.System\\.(currentTimeMillis|nanoTime).*|java\\.time\\.(\\w+\\.now|Clock\\.).*|java\\.lang\\.Thread\\.(<init>|start|sleep).*|java\\.util\\.(Timer|concurrent\\.(Executors|CompletableFuture))\\..*")))
        .check(CLASSES);
  }

  @Test
  void logicHasNoFlinkOrKafkaType() {
    noClasses()
        .that(LOGIC)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.flink..", "org.apache.kafka..")
        .check(CLASSES);
  }

  @Test
  void onlyTheTransportHasSockets() {
    noClasses()
        .that()
        .resideOutsideOfPackages("..connectors.transport..", "..simulator..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "okhttp3\\..*|okio\\..*|java\\.net\\.(http\\..*|\\w*Socket|URL|\\w*URLConnection|InetAddress)|java\\.nio\\.channels\\..*")
        .check(CLASSES);
  }

  @Test
  void connectorsAndFormatsKnowNothingOfKafka() {
    noClasses()
        .that()
        .resideInAnyPackage("io.linekeeper.connectors..", "io.linekeeper.schema..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..kafka..")
        .check(CLASSES);
  }

  @Test
  void theSimulatorSharesNoCodeWithTheProduct() {
    noClasses()
        .that()
        .resideInAPackage("io.linekeeper.simulator..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.linekeeper.schema..", "io.linekeeper.connectors..", "io.linekeeper.job..")
        .check(CLASSES);
  }

  @Test
  void theConnectorsPackagesHaveNoCycles() {
    slices().matching("io.linekeeper.connectors.(*)..").should().beFreeOfCycles().check(CLASSES);
  }
}
