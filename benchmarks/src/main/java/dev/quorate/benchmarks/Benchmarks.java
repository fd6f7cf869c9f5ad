package dev.quorate.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs scenarios against Quorate and stock Kafka in turn, and writes the table and the chart. */
@Command(name = "benchmarks/run", mixinStandardHelpOptions = true)
public final class Benchmarks implements Callable<Integer> {
    @Parameters(
            paramLabel = "SCENARIO",
            completionCandidates = Scenarios.class,
            description = "Of ${COMPLETION-CANDIDATES}. Default: all.")
    private List<String> chosen = List.of();

    @Option(
            names = "--runs",
            description = "Of each scenario and contender; 0 only reports. Default: ${DEFAULT-VALUE}.")
    private int runs = 3;

    @Option(names = "--contenders", split = ",", description = "Of ${COMPLETION-CANDIDATES}. Default: all.")
    private List<Contender> contenders = List.of(Contender.values());

    @Option(
            names = "--output",
            description = "Figures that are already there are kept and counted. Default: ${DEFAULT-VALUE}.")
    private Path output = Path.of("benchmarks/target/results");

    @Option(
            names = "--commands",
            description = "Instead, time Quorate's commands at 10 topics and at a million partitions.")
    private boolean commands;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmarks())
                .registerConverter(Contender.class, Contender::labelled)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        if (commands) {
            System.out.println(CommandTimes.table());
            return CommandLine.ExitCode.OK;
        }
        List<Scenario> scenarios = Scenarios.ALL.stream()
                .filter(each -> chosen.isEmpty() || chosen.contains(each.name()))
                .toList();
        if (scenarios.size() < chosen.size()) {
            System.err.println("Choose scenarios among " + String.join(", ", new Scenarios()) + ".");
            return CommandLine.ExitCode.USAGE;
        }
        var results = new Results(Files.createDirectories(output).resolve("figures.tsv"));
        for (Scenario scenario : scenarios) {
            for (int run = 0; run < runs; run++) {
                contenders.stream().filter(scenario::runsOn).forEach(contender -> run(scenario, contender, results));
            }
        }
        report(results);
        return CommandLine.ExitCode.OK;
    }

    private static void run(Scenario scenario, Contender contender, Results results) {
        scenario.run(contender, (row, figure) -> {
            System.out.printf("%-15s %-72s %s%n", contender, row.label(), row.format(figure));
            results.add(row, contender, figure);
        });
    }

    private void report(Results results) throws IOException {
        var tables = new StringBuilder();
        for (Scenario.Group group : Scenario.Group.values()) {
            tables.append(Report.tables(Scenarios.rowsOf(group), results));
        }
        Files.writeString(output.resolve("table.md"), tables);
        List<Row> charted = Stream.of(Scenario.Group.FELT, Scenario.Group.MAIN)
                .flatMap(group -> Scenarios.rowsOf(group).stream())
                .toList();
        Files.writeString(output.resolve("chart.svg"), Report.chart(Report.comparisons(charted, results)));
        System.out.println("\n" + tables);
    }
}
