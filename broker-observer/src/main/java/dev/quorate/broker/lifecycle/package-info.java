/** A broker's standing with the controller: registration, heartbeats, shutdown and ISR reports. */
@NullMarked
package dev.quorate.broker.lifecycle;

import org.jspecify.annotations.NullMarked;
