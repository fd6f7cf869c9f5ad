package dev.quorate.tools.audit;

import java.util.Locale;

/** The kinds of thing that can change. */
enum ChangeKind {
    TOPIC,
    PARTITION,
    TOPIC_CONFIG,
    BROKER_CONFIG,
    GROUP_CONFIG,
    CLIENT_METRICS_CONFIG,
    QUOTA,
    ACL,
    SCRAM,
    TOKEN,
    BROKER,
    CONTROLLER,
    FEATURE,
    PRODUCER_IDS,
    MIGRATION,
    QUORUM;

    private final String word = name().toLowerCase(Locale.ROOT).replace('_', '-');

    @Override
    public String toString() {
        return word;
    }
}
