/** {@code /api/{org}/streams}: listing, creating and deleting streams, and their settings and statistics. */
package io.o2lake.gateway.streams;
