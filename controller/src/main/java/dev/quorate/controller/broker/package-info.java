/** A broker's life in the cluster: registration, heartbeats, fencing and shutdown. */
@NullMarked
package dev.quorate.controller.broker;

import org.jspecify.annotations.NullMarked;
