/** What controllers and brokers share about SCRAM credentials and delegation tokens. */
@NullMarked
package dev.quorate.node.catalog.credential;

import org.jspecify.annotations.NullMarked;
