/** A broker that holds metadata and no messages. */
@NullMarked
package dev.quorate.broker;

import org.jspecify.annotations.NullMarked;
