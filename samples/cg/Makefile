CFLAGS ?= -O2
OBJECTS = cg.o sparse.o

cg: $(OBJECTS)
	$(CC) $(CFLAGS) -fopenmp $(LDFLAGS) -o $@ $(OBJECTS) -lm

%.o: %.c sparse.h
	$(CC) $(CFLAGS) -fopenmp -c $<

clean:
	rm -f cg $(OBJECTS)

.PHONY: clean
