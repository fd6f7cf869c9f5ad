/** A throw-away cluster on loopback, and a tour of it. */
@NullMarked
package dev.quorate.tools.demo;

import org.jspecify.annotations.NullMarked;
