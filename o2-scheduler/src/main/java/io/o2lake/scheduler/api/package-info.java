/** The routes for rules, destinations and templates: our own, and OpenObserve's. */
package io.o2lake.scheduler.api;
