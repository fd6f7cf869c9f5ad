package dev.quorate.tools.storage;

import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.node.catalog.credential.ScramRules;
import dev.quorate.tools.cli.CommandException;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.security.scram.internals.ScramFormatter;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;

/** Reads the value of {@code --add-scram}. It holds a secret, so no message repeats any part of it. */
final class ScramArgument {
    private static final Pattern WHOLE = Pattern.compile("(SCRAM-SHA-\\d+)=\\[(.*)]", Pattern.DOTALL);
    private static final Pattern FIELD = Pattern.compile("\\G\\s*(\\w+)=(?:\"([^\"]*)\"|([^,]*))(?:,|$)");
    private static final Set<String> KEYS = Set.of("name", "password", "salt", "saltedpassword", "iterations");

    private ScramArgument() {}

    static UserScramCredentialRecord parse(String argument) throws GeneralSecurityException {
        Matcher whole = WHOLE.matcher(argument.strip());
        ScramMechanism mechanism = whole.matches() ? ScramMechanism.forMechanismName(whole.group(1)) : null;
        if (mechanism == null) {
            throw invalid("is not SCRAM-SHA-256=[...] or SCRAM-SHA-512=[...]");
        }
        Map<String, String> fields = fields(whole.group(2));
        String name = fields.getOrDefault("name", "");
        if (name.isEmpty()) {
            throw invalid("has no name");
        }
        int iterations = ScramRules.parseIterations(mechanism, fields.get("iterations"))
                .orElseThrow(() -> invalid("needs from " + ScramRules.iterationRange(mechanism) + " iterations"));
        ScramFormatter scram = new ScramFormatter(mechanism);
        String password = fields.get("password");
        String salt = fields.get("salt");
        String salted = fields.get("saltedpassword");
        byte[] saltBytes = salt == null ? scram.secureRandomBytes() : base64("salt", salt);
        byte[] saltedBytes;
        if (password != null && !password.isEmpty() && salted == null) {
            saltedBytes = scram.saltedPassword(password, saltBytes, iterations);
        } else if (password == null && salted != null && salt != null) {
            saltedBytes = base64("saltedpassword", salted);
        } else {
            throw invalid("needs either a password, or a saltedpassword with its salt");
        }
        return ScramRules.credential(name, mechanism, saltBytes, saltedBytes, iterations);
    }

    private static Map<String, String> fields(String list) {
        Map<String, String> fields = new HashMap<>();
        Matcher field = FIELD.matcher(list);
        for (int end = 0; end < list.length(); end = field.end()) {
            if (!field.find() || !KEYS.contains(field.group(1))) {
                throw invalid("has a field other than name, password, salt, saltedpassword and iterations");
            }
            if (fields.put(field.group(1), field.group(2) != null ? field.group(2) : field.group(3)) != null) {
                throw invalid("gives " + field.group(1) + " twice");
            }
        }
        return fields;
    }

    private static byte[] base64(String key, String text) {
        if (!text.matches("(?:[A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}(?:[A-Za-z0-9+/]{2}|[A-Za-z0-9+/]=?|==)?")) {
            throw invalid("has a " + key + " that is not Base64");
        }
        return Base64.getDecoder().decode(text);
    }

    private static CommandException invalid(String problem) {
        return new CommandException(
                "An --add-scram value " + problem + ". Write it as 'SCRAM-SHA-256=[name=alice,password=\"secret\"]'.");
    }
}
