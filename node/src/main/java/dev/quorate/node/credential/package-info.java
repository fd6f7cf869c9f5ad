/** What controllers and brokers share about SCRAM credentials and delegation tokens. */
@NullMarked
package dev.quorate.node.credential;

import org.jspecify.annotations.NullMarked;
