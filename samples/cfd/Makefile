CFLAGS ?= -O2
OBJECTS = cfd.o euler.o mesh.o

cfd: $(OBJECTS)
	$(CC) $(CFLAGS) -fopenmp $(LDFLAGS) -o $@ $(OBJECTS) -lm

%.o: %.c euler.h mesh.h
	$(CC) $(CFLAGS) -fopenmp -c $<

clean:
	rm -f cfd $(OBJECTS)

.PHONY: clean
