package dev.quorate.tools.admin.config;

import dev.quorate.tools.cli.CommandException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code k1=v1,k2=[a,b]}. A value may be a secret, so no message repeats one. */
final class ConfigList {
    private static final Pattern PAIR =
            Pattern.compile("\\G\\s*([\\w$.-]+)\\s*=\\s*(?:\\[(.*?)]\\s*|([^,\\[][^,]*|))(?:,|\\z)", Pattern.DOTALL);

    private ConfigList() {}

    static Map<String, String> parse(String text) {
        var configs = new LinkedHashMap<String, String>();
        Matcher pair = PAIR.matcher(text);
        for (int end = 0; end < text.length(); end = pair.end()) {
            if (!pair.find()) {
                throw new CommandException("--add-config cannot be read from character " + (end + 1)
                        + " on. Write KEY=VALUE,KEY=VALUE, with brackets around a value that has commas.");
            }
            configs.put(
                    pair.group(1),
                    pair.group(2) != null ? pair.group(2) : pair.group(3).strip());
        }
        return configs;
    }
}
