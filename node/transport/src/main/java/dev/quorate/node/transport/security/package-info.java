/** Who is at the other end of a connection: TLS, SASL and principals, with the mechanisms of kafka-clients and the JDK. */
@NullMarked
package dev.quorate.node.transport.security;

import org.jspecify.annotations.NullMarked;
