CFLAGS ?= -O2

gemm: gemm.c
	$(CC) $(CFLAGS) -fopenmp $(LDFLAGS) -o $@ gemm.c

clean:
	rm -f gemm

.PHONY: clean
