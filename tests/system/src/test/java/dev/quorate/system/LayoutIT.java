package dev.quorate.system;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static dev.quorate.system.LayoutIT.Subject.ASSEMBLY;
import static dev.quorate.system.LayoutIT.Subject.BROKER;
import static dev.quorate.system.LayoutIT.Subject.CLOCKS;
import static dev.quorate.system.LayoutIT.Subject.COMMAND_LINE;
import static dev.quorate.system.LayoutIT.Subject.CONCURRENCY;
import static dev.quorate.system.LayoutIT.Subject.CONTROLLER;
import static dev.quorate.system.LayoutIT.Subject.DECISIONS;
import static dev.quorate.system.LayoutIT.Subject.FILES;
import static dev.quorate.system.LayoutIT.Subject.HTTP_AND_METRICS;
import static dev.quorate.system.LayoutIT.Subject.IMAGE;
import static dev.quorate.system.LayoutIT.Subject.KAFKA;
import static dev.quorate.system.LayoutIT.Subject.MONITOR;
import static dev.quorate.system.LayoutIT.Subject.NODE_CONTROL;
import static dev.quorate.system.LayoutIT.Subject.PROPOSALS;
import static dev.quorate.system.LayoutIT.Subject.RAFT;
import static dev.quorate.system.LayoutIT.Subject.RAFT_INTERNALS;
import static dev.quorate.system.LayoutIT.Subject.REPLICA;
import static dev.quorate.system.LayoutIT.Subject.REQUESTS_OTHER_THAN_DESCRIBE_QUORUM;
import static dev.quorate.system.LayoutIT.Subject.SOCKETS;
import static dev.quorate.system.LayoutIT.Subject.THREADS;
import static dev.quorate.system.LayoutIT.Subject.TRANSPORT;
import static dev.quorate.system.LayoutIT.Subject.ZOOKEEPER_CLIENT;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.quorate.harness.Checkout;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * What each module must never touch, checked on the jars that are shipped. No rule here forbids a module to use one that
 * is built on it, because Maven refuses that cycle before any test runs.
 */
class LayoutIT {
    /** Something that can be touched. Each pattern matches the name of a class, or of a member as {@code Class#name}. */
    enum Subject {
        THREADS(
                "java.lang.Thread",
                "java.util.(Timer|concurrent.(Executors|*ExecutorService|*Pool*))",
                "dev.quorate.**.ThreadLoop"),
        CONCURRENCY("java.util.concurrent.**"),
        CLOCKS("java.(lang.System#(nanoTime|currentTimeMillis)|time.*#now)", "dev.quorate.**.Clock#SYSTEM"),
        FILES("java.(io.(RandomAccess)?File*|nio.file.Files|nio.channels.File*)", "dev.quorate.storage.**Disk#*"),
        SOCKETS(
                "java.n(et|io.channels).*(Socket|Datagram|Selector)*",
                "io.netty.(channel|bootstrap).**",
                "javax.net.**"),
        KAFKA("org.apache.kafka.**"),
        HTTP_AND_METRICS("io.netty.handler.codec.http.**", "io.prometheus.**", "javax.management.**"),
        COMMAND_LINE("picocli.**", "ch.qos.logback.**"),
        ZOOKEEPER_CLIENT("org.apache.zookeeper.**"),

        RAFT("dev.quorate.raft.**"),
        /** All but the API, which is the module's root package, and the one entry point. */
        RAFT_INTERNALS("dev.quorate.raft.(?!node.RaftNode(#|$))*.**"),
        IMAGE("dev.quorate.image.**"),
        TRANSPORT("dev.quorate.node.transport.**"),
        REPLICA("dev.quorate.node.replica.**"),
        CONTROLLER("dev.quorate.controller.**"),
        BROKER("dev.quorate.broker.**"),
        MONITOR("dev.quorate.monitor.**"),

        /** Making any record but the markers that change nothing in the image. */
        DECISIONS("dev.quorate.image.record.(?!NoOp|(Begin|End|Abort)Transaction)*Record#<init>"),
        PROPOSALS("dev.quorate.**.Replica#propose", "dev.quorate.**.Replica#proposeSmall"),
        NODE_CONTROL(
                "dev.quorate.**.Replica#guardWith",
                "dev.quorate.**.Quorum#upgradeKraftVersion",
                "dev.quorate.**.Quorum#mount",
                "dev.quorate.**.Node#(fail|onFatal)"),
        REQUESTS_OTHER_THAN_DESCRIBE_QUORUM(
                "org.apache.kafka.common.message.(?!DescribeQuorum)*RequestData",
                "dev.quorate.node.protocol.raft.(?!DescribeQuorum|Wire)*Form"),
        ASSEMBLY(
                "dev.quorate.**.LiveNode",
                "dev.quorate.**.NodeRuntime#(open*|start)",
                "dev.quorate.(controller.Controller|broker.Broker)#<init>");

        @SuppressWarnings("ImmutableEnumChecker") // The list cannot be modified.
        private final List<Pattern> patterns;

        /** Regular expressions, but a dot is a dot, {@code *} is part of one name and {@code **} is anything. */
        Subject(String... globs) {
            patterns = Stream.of(globs)
                    .map(glob -> glob.replace(".", "\\.").replace("**", ".{0,}").replace("*", "[\\w$<>]*"))
                    .map(Pattern::compile)
                    .toList();
        }
    }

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

    /** A rule would pass for ever once the name that it forbids had been misspelled or changed. */
    @Test
    void everyPatternMatchesSomethingThatShippedCodeUses() {
        Set<String> used = new HashSet<>();
        for (JavaClass type : shipped) {
            type.getDirectDependenciesFromSelf()
                    .forEach(use -> used.add(use.getTargetClass().getName()));
            type.getAccessesFromSelf().forEach(use -> used.add(nameOf(use)));
        }
        assertThat(Stream.of(Subject.values()).flatMap(subject -> subject.patterns.stream()))
                .allMatch(pattern -> used.stream().anyMatch(pattern.asMatchPredicate()));
    }

    @Test
    void noPackagesDependOnEachOtherInACycle() {
        slices().matching("dev.quorate.(**)").should().beFreeOfCycles().check(shipped);
    }

    @Test
    void raftIsAPureStateMachine() {
        forbid(in("raft"), THREADS, CONCURRENCY, CLOCKS, SOCKETS, FILES, KAFKA, IMAGE);
    }

    @Test
    void otherModulesUseOnlyRaftsApiAndItsEntryPoint() {
        forbid(DescribedPredicate.not(in("raft")), RAFT_INTERNALS);
    }

    @Test
    void storageKnowsNoTopicsBrokersOrSockets() {
        forbid(in("storage"), IMAGE, SOCKETS);
    }

    @Test
    void theImageDoesNoInputOrOutput() {
        forbid(in("image"), FILES, SOCKETS, RAFT, KAFKA);
    }

    @Test
    void whatTheRolesBuildOnDoesNoInputOrOutput() {
        forbid(in("node.protocol", "node.role"), THREADS, CLOCKS, FILES, SOCKETS);
        forbid(in("node.catalog"), FILES, SOCKETS);
    }

    @Test
    void theLoopsReachTheMachineOnlyThroughThePlatform() {
        var loops = in("node.replica").and(DescribedPredicate.not(JavaClass.Predicates.simpleName("LiveNode")));
        forbid(loops, THREADS, CLOCKS, SOCKETS, FILES);
    }

    @Test
    void onlyTheControllerDecidesWhatARunningClusterWrites() {
        forbid(in("node.protocol", "node.role", "node.transport", "node.replica"), DECISIONS);
        forbid(in("broker", "observer"), DECISIONS, PROPOSALS);
    }

    @Test
    void theControllerOnlyDecides() {
        forbid(in("controller"), THREADS, CLOCKS, FILES, SOCKETS, TRANSPORT, REPLICA, BROKER);
    }

    @Test
    void theLibrariesCarryNoMonitorAndTheObserverNoController() {
        forbid(in("node", "controller", "broker", "observer", "server"), HTTP_AND_METRICS);
        forbid(in("controller", "broker", "observer", "server"), MONITOR);
        forbid(in("broker", "observer"), CONTROLLER);
    }

    @Test
    void theMonitorChangesNoState() {
        forbid(in("monitor"), DECISIONS, PROPOSALS, NODE_CONTROL, REQUESTS_OTHER_THAN_DESCRIBE_QUORUM, FILES, REPLICA);
    }

    @Test
    void theToolsAssembleNoNodeAndNothingElseNeedsTheirLibraries() {
        forbid(in("tools", "zookeeper"), ASSEMBLY);
        forbid(DescribedPredicate.not(in("tools")), COMMAND_LINE);
        forbid(DescribedPredicate.not(in("zookeeper")), ZOOKEEPER_CLIENT);
    }

    private static DescribedPredicate<JavaClass> in(String... packages) {
        for (String name : packages) {
            assertThat(shipped.containPackage("dev.quorate." + name))
                    .as("a package named %s", name)
                    .isTrue();
        }
        return JavaClass.Predicates.resideInAnyPackage(
                Stream.of(packages).map(name -> "dev.quorate." + name + "..").toArray(String[]::new));
    }

    private static void forbid(DescribedPredicate<JavaClass> origins, Subject... subjects) {
        Predicate<String> forbidden = Stream.of(subjects)
                .flatMap(subject -> subject.patterns.stream())
                .map(Pattern::asMatchPredicate)
                .reduce(name -> false, Predicate::or);
        String what = "belong to " + List.of(subjects);
        noClasses()
                .that(origins)
                .should()
                .dependOnClassesThat(DescribedPredicate.describe(what, type -> forbidden.test(type.getName())))
                .orShould()
                .accessTargetWhere(DescribedPredicate.describe(what, use -> forbidden.test(nameOf(use))))
                .check(shipped);
    }

    private static String nameOf(JavaAccess<?> use) {
        return use.getTargetOwner().getName() + "#" + use.getName();
    }
}
