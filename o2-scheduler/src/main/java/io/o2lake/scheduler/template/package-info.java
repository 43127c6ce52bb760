/** The templates of labels and annotations, in the language that Prometheus has from Go. */
package io.o2lake.scheduler.template;
