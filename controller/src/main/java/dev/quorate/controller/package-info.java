/** The active controller: from an image and a request to records and a reply. */
@NullMarked
package dev.quorate.controller;

import org.jspecify.annotations.NullMarked;
