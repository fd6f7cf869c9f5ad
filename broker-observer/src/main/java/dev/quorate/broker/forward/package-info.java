/** Passes clients' writes to the active controller, and keeps the cache level with what they did. */
@NullMarked
package dev.quorate.broker.forward;

import org.jspecify.annotations.NullMarked;
