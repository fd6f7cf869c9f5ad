package dev.quorate.node.foundation.settings;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Who may do what.
 *
 * @param className empty if every request is allowed
 * @param superUsers principals as written, such as {@code User:admin}
 */
public record AuthorizerSettings(Optional<String> className, Set<String> superUsers, boolean allowEveryoneIfNoAcl) {
    public static final String CLASS_NAME = "authorizer.class.name";

    /** The name that turns on the built-in authorizer. Any other names a plug-in. */
    public static final String STANDARD = "org.apache.kafka.metadata.authorizer.StandardAuthorizer";

    public boolean isStandard() {
        return className.equals(Optional.of(STANDARD));
    }

    static AuthorizerSettings read(RawSettings raw) {
        List<String> superUsers = RawSettings.split(raw.text("super.users").orElse(""), ";");
        for (String principal : superUsers) {
            if (principal.indexOf(':') <= 0) {
                throw raw.invalid("super.users", "Write each one as User:NAME, with semicolons between them.");
            }
        }
        return new AuthorizerSettings(
                raw.text(CLASS_NAME), Set.copyOf(superUsers), raw.flag("allow.everyone.if.no.acl.found", false));
    }
}
