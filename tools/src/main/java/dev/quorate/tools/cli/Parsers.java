package dev.quorate.tools.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Builds picocli's model of a command. That is most of a command's start-up time, so it builds no more than needed. */
public final class Parsers {
    private Parsers() {}

    /** With every member of a group. */
    public static CommandLine whole(Subcommand command) {
        return with(command, command.members());
    }

    /** With the members that the arguments name. Help, and the answer to a misspelt name, need them all. */
    static CommandLine forArguments(Subcommand command, List<String> arguments) {
        List<Class<? extends Subcommand>> named = new ArrayList<>();
        for (Class<? extends Subcommand> member : command.members()) {
            if (arguments.contains(member.getAnnotation(Command.class).name())) {
                named.add(member);
            }
        }
        boolean needsAll = named.isEmpty() || arguments.contains("--help") || arguments.contains("-h");
        return needsAll ? whole(command) : with(command, named);
    }

    private static CommandLine with(Subcommand command, List<Class<? extends Subcommand>> members) {
        CommandLine parser = new CommandLine(command);
        for (Class<? extends Subcommand> member : members) {
            parser.addSubcommand(member);
        }
        return parser;
    }
}
