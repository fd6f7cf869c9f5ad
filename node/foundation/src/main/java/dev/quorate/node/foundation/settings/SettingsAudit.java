package dev.quorate.node.foundation.settings;

import dev.quorate.node.foundation.settings.key.ConfigKey;
import dev.quorate.node.foundation.settings.key.ConfigKeys;
import dev.quorate.node.foundation.settings.key.Spelling;
import dev.quorate.node.foundation.settings.key.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Goes through the keys in a settings file: which are mistakes, and which Quorate will not act on. */
public final class SettingsAudit {
    private static final int LONGEST_PLAIN_WORD = 16;

    /** Why a key has no effect. */
    public enum Kind {
        /** It concerns storing or serving messages, and a Kafka controller ignores it too. */
        BROKER_ONLY,
        /** A Kafka controller would act on it. */
        MEANINGLESS_HERE,
        /** Kafka 4.4 has no such key. A plug-in may read it. */
        UNKNOWN
    }

    /** A key that is accepted and has no effect. */
    public record Ignored(String key, Kind kind, String reason) {}

    private SettingsAudit() {}

    /** In order of key. */
    public static List<Ignored> ignored(RawSettings raw) {
        var ignored = new ArrayList<Ignored>();
        for (String written : raw.asMap().keySet()) {
            String key = ConfigKeys.withoutListenerPrefix(written);
            if (isPlainlyOurs(key)) {
                continue;
            }
            String reason = SettingUse.whyMeaningless(key);
            if (reason != null) {
                ignored.add(new Ignored(written, Kind.MEANINGLESS_HERE, reason));
            } else if (key.indexOf('.') < 0 && key.length() > LONGEST_PLAIN_WORD) {
                // Perhaps a line of a private key, which must not reach the log.
                ignored.add(new Ignored(
                        key.substring(0, 4) + "...",
                        Kind.UNKNOWN,
                        "It looks like part of a value. End the line before it with a backslash."));
            } else if (ConfigKeys.broker().find(key) == null) {
                Optional<String> nearest =
                        Spelling.nearest(key, ConfigKeys.broker().names());
                String hint =
                        nearest.isPresent() ? " Did you mean " + nearest.get() + "?" : " Only a plug-in would read it.";
                ignored.add(new Ignored(written, Kind.UNKNOWN, "Kafka 4.4 has no such setting." + hint));
            } else if (!SettingUse.isHonoured(key)) {
                ignored.add(new Ignored(written, Kind.BROKER_ONLY, "It is for brokers that store messages."));
            }
        }
        return ignored;
    }

    /** Stops at a misspelling of a key that matters here, and at a security setting that would have no effect. */
    static void check(RawSettings raw) {
        if (raw.flag("zookeeper.metadata.migration.enable", false)) {
            throw new SettingsException("zookeeper.metadata.migration.enable is on, and Quorate cannot take part in a"
                    + " migration. Finish it with Kafka 3.9's controllers, then remove the setting.");
        }
        for (String written : raw.asMap().keySet()) {
            String key = ConfigKeys.withoutListenerPrefix(written);
            if (written.startsWith(RawSettings.LISTENER_PREFIX)) {
                checkListenerName(raw, written);
            }
            if (!isPlainlyOurs(key) && ConfigKeys.broker().find(key) == null) {
                checkUnknown(raw, written, key);
            }
        }
    }

    /** Decided without Kafka's table of keys, which most files then never need loaded. */
    private static boolean isPlainlyOurs(String key) {
        return SettingUse.HONOURED.contains(key) || key.startsWith(ConfigProviders.KEY + ".");
    }

    private static void checkUnknown(RawSettings raw, String written, String key) {
        var real = new ArrayList<>(SettingUse.HONOURED);
        real.addAll(ConfigKeys.broker().names());
        Optional<String> nearest = Spelling.nearest(key, real);
        if (nearest.isPresent() && SettingUse.isHonoured(nearest.get())) {
            throw new SettingsException("There is no setting " + written + ". Did you mean " + nearest.get()
                    + "? Correct it or remove it.");
        }
        boolean isSecurity =
                SettingUse.isTlsOrSasl(key) || key.startsWith("security.") || key.startsWith("delegation.token.");
        if (isSecurity && !hasSecurityPlugin(raw)) {
            throw new SettingsException(written + " looks like a security setting, but Quorate does not implement it"
                    + " and will not run as if it did. Remove it.");
        }
    }

    /** A TLS or SASL plug-in may have keys of its own. */
    private static boolean hasSecurityPlugin(RawSettings raw) {
        for (String written : raw.asMap().keySet()) {
            ConfigKey key = ConfigKeys.broker().findBehindPrefix(written);
            if (key != null && key.type() == ValueType.CLASS && SettingUse.isTlsOrSasl(key.name())) {
                return true;
            }
        }
        return false;
    }

    /** A prefix that narrowly misses its listener would leave that listener less secure than the file suggests. */
    private static void checkListenerName(RawSettings raw, String written) {
        int start = RawSettings.LISTENER_PREFIX.length();
        String name = written.substring(start, Math.max(start, written.indexOf('.', start)));
        var known = new ArrayList<String>(List.of("plaintext", "ssl", "sasl_plaintext", "sasl_ssl"));
        for (String key : List.of("listeners", "controller.listener.names", "listener.security.protocol.map")) {
            for (String item : raw.list(key)) {
                known.add(item.split(":", -1)[0].strip().toLowerCase(Locale.ROOT));
            }
        }
        Optional<String> nearest = known.contains(name) ? Optional.empty() : Spelling.nearest(name, known);
        if (nearest.isPresent()) {
            throw new SettingsException(written + " names no listener. Did you mean " + RawSettings.LISTENER_PREFIX
                    + nearest.get() + ", in lower case? Correct it or remove it.");
        }
    }
}
