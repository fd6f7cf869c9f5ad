/** Leaders, in-sync replicas, reassignments and replica directories. */
@NullMarked
package dev.quorate.controller.partition;

import org.jspecify.annotations.NullMarked;
