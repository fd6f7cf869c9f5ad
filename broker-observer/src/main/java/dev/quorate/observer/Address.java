package dev.quorate.observer;

/**
 * Where one listener of a broker is reached.
 *
 * @param listener the listener's name, such as {@code PLAINTEXT}
 * @param host a name or an address; IPv6 without brackets
 * @param port from 1 to 65535
 * @param securityProtocol {@code PLAINTEXT}, {@code SSL}, {@code SASL_PLAINTEXT} or {@code SASL_SSL}
 */
public record Address(String listener, String host, int port, String securityProtocol) {
    /** Returns an unsecured listener named {@code PLAINTEXT}. */
    public static Address plaintext(String host, int port) {
        return new Address("PLAINTEXT", host, port, "PLAINTEXT");
    }
}
