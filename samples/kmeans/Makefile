CFLAGS ?= -O2
OBJECTS = kmeans.o cluster.o

kmeans: $(OBJECTS)
	$(CC) $(CFLAGS) -fopenmp $(LDFLAGS) -o $@ $(OBJECTS) -lm

%.o: %.c cluster.h
	$(CC) $(CFLAGS) -fopenmp -c $<

clean:
	rm -f kmeans $(OBJECTS)

.PHONY: clean
