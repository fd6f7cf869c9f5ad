/** Who sent a request, and what they may do. */
@NullMarked
package dev.quorate.node.protocol.auth;

import org.jspecify.annotations.NullMarked;
