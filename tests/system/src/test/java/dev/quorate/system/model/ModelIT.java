package dev.quorate.system.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.quorate.harness.Checkout;
import dev.quorate.harness.Processes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Has Spin check the model in {@code tests/model}: as it is, and with each of its rules broken in turn. */
@Tag("long")
class ModelIT {
    private static final Path MODEL = Checkout.home().resolve("tests/model");

    /** Bounds within which every state is visited. Its bugs are planted within the same bounds, so they are the cause. */
    private record Scope(String bounds, String... bugs) {}

    private static final List<Scope> SCOPES = List.of(
            new Scope("N=2 EPOCHS=4 ELECTIONS=3 FAULTS=2"),
            new Scope(
                    "N=3 EPOCHS=4 ELECTIONS=3 FAULTS=1",
                    "BUG_VOTES_TWICE",
                    "BUG_VOTES_FOR_SHORTER_LOG",
                    "BUG_FOLLOWS_OLDER_EPOCH",
                    "BUG_COMMITS_OLDER_EPOCH",
                    "BUG_STANDS_IN_REPAIR",
                    "BUG_TRUSTS_DAMAGED_LOG",
                    "BUG_TRUSTS_AFTER_LOST_VOTE",
                    "BUG_ACKNOWLEDGES_AFTER_LOST_VOTE"),
            new Scope("N=3 EPOCHS=4 ELECTIONS=2 FAULTS=2", "BUG_WITNESS_AFTER_LOST_VOTE", "BUG_TOO_FEW_WITNESSES"),
            new Scope("N=4 EPOCHS=2 ELECTIONS=2 FAULTS=2", "BUG_NO_RECHECK", "BUG_WITNESSES_BEFORE_LAST_ANSWER"),
            new Scope(
                    "N=5 EPOCHS=3 ELECTIONS=2 FAULTS=1",
                    "BUG_NO_EPOCH_SKIPPED",
                    "BUG_REPAIRS_TO_HIGH_WATERMARK",
                    "BUG_NO_PRE_VOTE"),
            new Scope("N=5 EPOCHS=2 ELECTIONS=1 FAULTS=2"),
            new Scope(
                    "N=3 EPOCHS=3 ELECTIONS=2 FAULTS=2 FOUNDING FOUNDERS=5 NEW",
                    "BUG_BLANK_MAJORITY_FOUNDS",
                    "BUG_ASKS_ONCE",
                    "BUG_FOUNDER_VOTES_AGAIN",
                    "BUG_VOUCHES_FOR_EVERY_PROCESS"),
            new Scope("N=3 EPOCHS=3 ELECTIONS=2 FAULTS=1 FOUNDING FOUNDERS=4 NEW CONSENT"),
            new Scope("N=5 EPOCHS=2 ELECTIONS=2 FAULTS=0 FOUNDING FOUNDERS=1 NEW"),
            new Scope("N=5 EPOCHS=2 ELECTIONS=1 FAULTS=1 FOUNDING FOUNDERS=0 LATECOMER", "BUG_ONE_VOUCHER_SUFFICES"));

    @TempDir
    private Path scratch;

    static Stream<String> scopes() {
        return SCOPES.stream().map(Scope::bounds);
    }

    static Stream<Arguments> bugs() {
        return SCOPES.stream().flatMap(scope -> Stream.of(scope.bugs()).map(bug -> arguments(bug, scope.bounds())));
    }

    @ParameterizedTest
    @MethodSource("scopes")
    void noStateBreaksAProperty(String bounds) throws IOException, InterruptedException {
        assertThat(check(bounds))
                .contains("errors: 0")
                .doesNotContain("Search not completed", "max search depth too small");
    }

    /** Too large to visit whole. The search ends when its table of hashed states has no room for more. */
    @Test
    void noSampledStateOfFiveFoundersWithALostDiskBreaksAProperty() throws IOException, InterruptedException {
        assertThat(check("N=5 EPOCHS=2 ELECTIONS=2 FAULTS=1 FOUNDING FOUNDERS=2 NEW", "-DBITSTATE"))
                .contains("errors: 0");
    }

    @ParameterizedTest
    @MethodSource("bugs")
    void aBrokenRuleIsFound(String bug, String bounds) throws IOException, InterruptedException {
        assertThat(check(bounds + " " + bug))
                .containsPattern("assertion violated (oneLeaderInAnEpoch|leadersHoldEveryCommit)");
    }

    @Test
    void everyBugInTheModelIsPlanted() throws IOException {
        Set<Object> inModel = new TreeSet<>();
        for (Path source : sources()) {
            Pattern.compile("BUG_[A-Z_]+")
                    .matcher(Files.readString(source))
                    .results()
                    .map(MatchResult::group)
                    .forEach(inModel::add);
        }
        assertThat(bugs().map(bug -> bug.get()[0])).containsExactlyInAnyOrderElementsOf(inModel);
    }

    private static List<Path> sources() throws IOException {
        try (Stream<Path> files = Files.list(MODEL)) {
            return files.filter(file -> file.toString().endsWith(".pml")).toList();
        }
    }

    /** Returns the verifier's report. */
    private String check(String definitions, String... compilerOptions) throws IOException, InterruptedException {
        assumeTrue(isInstalled("spin") && isInstalled("gcc"), "needs spin and gcc");
        for (Path source : sources()) {
            Files.copy(source, scratch.resolve(source.getFileName()));
        }
        List<String> generate = new ArrayList<>(List.of("spin"));
        Stream.of(definitions.split(" ")).forEach(definition -> generate.add("-D" + definition));
        generate.addAll(List.of("-a", "quorum.pml"));
        run(generate);

        List<String> compile = new ArrayList<>(
                List.of("gcc", "-w", "-O1", "-DSAFETY", "-DNOREDUCE", "-DNOBOUNDCHECK", "-DNOFAIR", "-DMEMLIM=2000"));
        compile.addAll(List.of(compilerOptions));
        compile.addAll(List.of("-o", "pan", "pan.c"));
        run(compile);
        return run(List.of("./pan", "-n", "-w20"));
    }

    private String run(List<String> command) throws IOException, InterruptedException {
        Path output = scratch.resolve("output");
        Process process = Processes.start(new ProcessBuilder(command)
                .directory(scratch.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile()));
        int exitCode = process.waitFor();
        String text = Files.readString(output);
        assertThat(exitCode).as("%s: %s", command, text).isZero();
        return text;
    }

    private static boolean isInstalled(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
    }
}
