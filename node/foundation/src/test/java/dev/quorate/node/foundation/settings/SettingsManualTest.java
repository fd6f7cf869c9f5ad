package dev.quorate.node.foundation.settings;

import static dev.quorate.node.foundation.settings.TestSettings.controller;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.foundation.settings.key.ConfigKeys;
import dev.quorate.raft.Timeouts;
import dev.quorate.storage.LogOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Holds the manual's page on settings to the code. */
class SettingsManualTest {
    private static final Pattern CODE = Pattern.compile("`([^`]+)`");
    private static final Pattern LITERAL = Pattern.compile("`(\\d+|true|false)`");

    private final Map<String, String> defaults = new HashMap<>();
    private final Map<String, String> reasons = new HashMap<>();

    @BeforeEach
    void readThePage() throws IOException {
        for (String line :
                Files.readAllLines(Path.of(System.getProperty("quorate.home"), "docs/reference/settings.md"))) {
            String[] cells = line.split("\\s*\\|\\s*", 0);
            if (line.startsWith("| `")) {
                CODE.matcher(cells[1])
                        .results()
                        .forEach(key -> (cells.length == 3 ? reasons : defaults).put(key.group(1), cells[2]));
            }
        }
    }

    @Test
    void listsExactlyTheHonouredSettings() {
        assertThat(defaults.keySet()).containsExactlyInAnyOrderElementsOf(SettingUse.HONOURED);
    }

    @Test
    void givesTheReasonForEachSettingWithoutMeaning() {
        var expected = new HashMap<String, String>();
        ConfigKeys.broker().names().stream()
                .filter(key -> SettingUse.whyMeaningless(key) != null)
                .forEach(key -> expected.put(key, SettingUse.whyMeaningless(key)));
        assertThat(reasons).isEqualTo(expected);
    }

    @Test
    void statesTheRealDefaults() {
        Timeouts raft = Timeouts.DEFAULTS;
        Map<String, Object> ownedElsewhere = Map.of(
                "controller.quorum.fetch.timeout.ms", raft.fetchMs(),
                "controller.quorum.election.timeout.ms", raft.electionMs(),
                "controller.quorum.election.backoff.max.ms", raft.electionBackoffMaxMs(),
                "controller.quorum.request.timeout.ms", raft.requestMs(),
                "controller.quorum.retry.backoff.ms", raft.retryBackoffMs(),
                "quorate.scrub.interval.ms", LogOptions.DEFAULTS.scrubIntervalMs());
        defaults.forEach((key, cell) -> LITERAL.matcher(cell).results().forEach(literal -> {
            String stated = literal.group(1);
            if (ownedElsewhere.containsKey(key)) {
                assertThat(stated).as(key).isEqualTo(ownedElsewhere.get(key).toString());
            } else if (typed(controller(key + "=" + other(stated))).equals(typed(controller()))) {
                // No record holds it, so its reader takes Kafka's default.
                assertThat(stated)
                        .as(key)
                        .isEqualTo(ConfigKeys.broker().get(key).defaultValue());
            } else {
                assertThat(typed(controller(key + "=" + stated))).as(key).isEqualTo(typed(controller()));
            }
        }));
    }

    private static String other(String value) {
        return switch (value) {
            case "true" -> "false";
            case "false" -> "true";
            case "0", "1" -> "2";
            default -> Long.toString(Long.parseLong(value) - 1);
        };
    }

    private static List<Object> typed(NodeSettings settings) {
        return List.of(
                settings.quorum(),
                settings.log(),
                settings.controller(),
                settings.broker(),
                settings.connections(),
                settings.authorizer());
    }
}
