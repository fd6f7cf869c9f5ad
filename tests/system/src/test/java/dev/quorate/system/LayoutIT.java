package dev.quorate.system;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.quorate.harness.Checkout;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What each module must never touch. The module graph holds the rest. */
class LayoutIT {
    private static final String[] SOCKETS = {
        "io.netty.channel..", "io.netty.bootstrap..", "javax.net..", "dev.quorate.node.transport.."
    };
    private static final String SOCKET_CLASSES = "java\\.n(et|io\\.channels)\\.\\w*(Socket|Datagram|Selector)\\w*";
    private static final String FILE_CLASSES =
            "java\\.io\\.(RandomAccess)?File\\w*|java\\.nio\\.(file\\.Files|channels\\.File\\w*)";
    private static final String THREAD_CLASSES =
            "java\\.lang\\.Thread|java\\.util\\.(Timer|concurrent\\.\\w*Executor\\w*)";

    private static JavaClasses shipped;

    @BeforeAll
    static void load() throws IOException {
        List<URL> jars = new ArrayList<>();
        try (var files = Files.newDirectoryStream(Checkout.home().resolve("tools/target/lib"), "quorate-*.jar")) {
            for (Path jar : files) {
                jars.add(URI.create("jar:" + jar.toUri() + "!/").toURL());
            }
        }
        shipped = new ClassFileImporter().importUrls(jars);
    }

    @Test
    void raftIsAPureStateMachine() {
        forbidPackages("raft", "org.apache.kafka..", "dev.quorate.image..", "java.util.concurrent..");
        forbidClasses("raft", THREAD_CLASSES, FILE_CLASSES);
        forbidSockets("raft");
        forbidClocks("raft");
    }

    @Test
    void storageKnowsNoTopicsBrokersOrSockets() {
        forbidPackages("storage", "dev.quorate.image..");
        forbidSockets("storage");
    }

    @Test
    void theImageDoesNoInputOrOutput() {
        forbidPackages("image", "org.apache.kafka..", "dev.quorate.raft..");
        forbidClasses("image", FILE_CLASSES);
        forbidSockets("image");
    }

    @Test
    void theNodeMakesNoControllerDecisions() {
        forbidPackages("node", "dev.quorate.controller..");
    }

    @Test
    void theControllerTouchesNoSocketsFilesThreadsOrClocks() {
        forbidClasses("controller", FILE_CLASSES, "dev\\.quorate\\.storage\\.\\w*Disk\\w*", THREAD_CLASSES);
        forbidSockets("controller");
        forbidClocks("controller");
    }

    @Test
    void theBrokerDoesNotDependOnTheController() {
        forbidPackages("broker", "dev.quorate.controller..");
    }

    @Test
    void noServerNeedsTheTools() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.quorate.tools..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.quorate.tools..", "picocli..", "ch.qos.logback..")
                .check(shipped);
    }

    private static void forbidSockets(String module) {
        forbidPackages(module, SOCKETS);
        forbidClasses(module, SOCKET_CLASSES);
    }

    private static void forbidPackages(String module, String... packages) {
        forbid(module, JavaClass.Predicates.resideInAnyPackage(packages));
    }

    private static void forbidClasses(String module, String... patterns) {
        String pattern = String.join("|", patterns);
        forbid(
                module,
                DescribedPredicate.describe(
                        "match " + pattern, type -> type.getName().matches(pattern)));
    }

    private static void forbid(String module, DescribedPredicate<JavaClass> targets) {
        noClasses()
                .that()
                .resideInAPackage("dev.quorate." + module + "..")
                .should()
                .dependOnClassesThat(targets)
                .check(shipped);
    }

    private static void forbidClocks(String module) {
        DescribedPredicate<JavaMethodCall> readsTheTime = DescribedPredicate.describe(
                "reads the system's time",
                call -> call.getTarget()
                        .getFullName()
                        .matches("java\\.(lang\\.System\\.(nanoTime|currentTimeMillis)|time\\.\\w+\\.now)\\(.*"));
        noClasses()
                .that()
                .resideInAPackage("dev.quorate." + module + "..")
                .should()
                .callMethodWhere(readsTheTime)
                .check(shipped);
    }
}
