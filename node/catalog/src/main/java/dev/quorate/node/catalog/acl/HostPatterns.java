package dev.quorate.node.catalog.acl;

import dev.quorate.image.record.Acl;
import java.net.InetAddress;
import java.util.HexFormat;
import org.apache.kafka.server.authorizer.internals.CidrUtils;

/** The host of an ACL: the wildcard, an address as Java prints it, or a CIDR block. */
public final class HostPatterns {
    private HostPatterns() {}

    public static boolean isBlock(String pattern) {
        return pattern.indexOf('/') >= 0;
    }

    public static boolean isValidBlock(String pattern) {
        if (wouldBeResolved(pattern)) {
            return false;
        }
        try {
            CidrUtils.validate(pattern);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    static boolean matches(String pattern, InetAddress address) {
        if (pattern.equals(Acl.WILDCARD)) {
            return true;
        }
        String host = address.getHostAddress();
        return pattern.equals(host)
                || (isBlock(pattern) && !wouldBeResolved(pattern) && CidrUtils.isInRange(host, pattern));
    }

    /** The library hands anything with a colon to the JDK, which asks DNS unless it looks like an IPv6 literal. */
    private static boolean wouldBeResolved(String block) {
        int colon = block.indexOf(':');
        char first = block.charAt(0);
        return colon >= 0
                && (colon > block.indexOf('/') || !(HexFormat.isHexDigit(first) || first == ':' || first == '['));
    }
}
