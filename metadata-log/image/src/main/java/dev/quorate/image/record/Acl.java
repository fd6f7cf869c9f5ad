package dev.quorate.image.record;

/** The content of an access control entry. The four codes are those of Kafka's protocol. */
public record Acl(
        byte resourceType,
        String resourceName,
        byte patternType,
        String principal,
        String host,
        byte operation,
        byte permissionType) {
    public static final byte LITERAL = 3;
    public static final byte PREFIXED = 4;

    /** As a literal resource name, stands for every resource of the type. */
    public static final String WILDCARD = "*";
}
