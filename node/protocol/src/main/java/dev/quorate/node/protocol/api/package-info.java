/** One description of each API: its versions, access, traits, limits and cost, and how to refuse it. */
@NullMarked
package dev.quorate.node.protocol.api;

import org.jspecify.annotations.NullMarked;
