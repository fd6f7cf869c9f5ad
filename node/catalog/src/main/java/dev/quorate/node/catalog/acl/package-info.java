/** Decides what callers may do, from the image's ACLs or through an Authorizer plug-in, and lists ACLs. */
@NullMarked
package dev.quorate.node.catalog.acl;

import org.jspecify.annotations.NullMarked;
