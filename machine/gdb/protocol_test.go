package gdb_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/machine"
)

func TestOpenRISC(t *testing.T) {
	const npc = "p21"
	d := startSubject(t, "or1k", 3)
	address := func(name string) uint64 { return symbol(t, d.job.Program, name).Value }
	word := func(value uint64) string { return fmt.Sprintf("%08x", value) }
	c := d.connect()
	c.expect("qSupported:swbreak+", "PacketSize=")
	transcript(c.ask("qXfer:features:read:target.xml:0,2000")).expect(t, "<architecture>or1k<", "org.gnu.gdb.or1k.group0", `"r31"`, `"ppc"`, `"npc"`, `"sr"`)
	c.expect("qfThreadInfo", "m1,2,3")
	if registers := c.ask("g"); len(registers) != 35*8 || registers[33*8:34*8] != word(address("_start")) {
		t.Errorf("the registers are %s", registers)
	}

	// The condition is r3 == 2000 && rank == 1.
	square := address("square")
	c.expect(fmt.Sprintf("Z0,%x,4;X12,2600032307d01324%08x192201130f27", square, address("rank")), "OK")
	c.expect("c", "T05thread:2;swbreak:;")
	c.expect(npc, word(square))
	c.expect("p3", word(2000))
	c.expect("z0,"+hex(square)+",4", "OK")

	// The function is a return, with the product in its delay slot.
	c.expect("Z0,"+hex(square+4)+",4", "OK")
	c.expect("vCont;s:2", "T05thread:2;")
	c.expect("pb", word(2000*2000))
	c.expect("vCont;c:2", "T05thread:2;swbreak:;")
	c.expect(npc, word(square+4))
	c.expect("p3", word(2001))
	c.expect("z0,"+hex(square+4)+",4", "OK")
	c.expect("P3="+word(0), "OK") // 2001 * 2001 % 7 is 1

	counter := hex(address("counter")) + ",4"
	c.expect("Z2,"+counter, "OK")
	c.expect("c", "T05thread:1;watch:"+hex(address("counter")))
	c.expect("m"+counter, word(0))
	c.expect("z2,"+counter, "OK")
	c.expect("s", "T05thread:1;")
	c.expect("m"+counter, word(1))
	c.expect("M"+counter+":"+word(258), "OK")
	c.expect("Z2,"+hex(address("inbox")+3)+",1", "OK")
	transcript(c.ask("c")).expect(t, "watch:"+hex(address("inbox")+3))
	c.expect("z2,"+hex(address("inbox")+3)+",1", "OK")
	c.expect("c", "W00")
	transcript(d.wait().stdout).expect(t, "rank 0: 5999 258 102", "rank 1: 5998 2 100")
}

func TestInterruptAndLimits(t *testing.T) {
	d := startSubject(t, "rv32", 2, "spin")
	if !strings.HasPrefix(d.address, "127.0.0.1:") {
		t.Errorf("the server listens on %s", d.address)
	}
	c := d.connect()
	c.send("c")
	c.Write([]byte{3})
	transcript(c.receive()).expect(t, "T02")

	c.Write([]byte("$g#00"))
	if nack, _ := c.in.ReadByte(); nack != '-' {
		t.Errorf("a wrong checksum gets %q", nack)
	}
	c.expect("mf0000000,4", "E") // a device's registers are not read
	if reply := c.ask("m10000,ffffffffffffffff"); len(reply) == 0 || len(reply) > 16<<10 {
		t.Errorf("a huge read gets %d bytes", len(reply))
	}
	c.send(strings.Repeat("m", 1<<15))
	if _, err := c.in.ReadString('#'); err == nil {
		t.Error("an overlong packet is answered")
	}

	c = d.connect()
	c.Write([]byte("POST / HTTP/1.1\r\n\r\n$g#67"))
	if _, err := c.in.ReadByte(); err == nil {
		t.Error("a request of HTTP is answered")
	}

	c = d.connect()
	c.expect("?", "T05")
	d.cancel()
	if got := d.wait(); got.exitCode != machine.ExitInterrupted {
		t.Errorf("got %+v", got)
	}
}

func TestMalformedPackets(t *testing.T) {
	seeds := []string{
		"?", "g", "G00", "p20", "P5=01000000", "m10000,8", "M800000,2:0102", "Hg2", "Hc-1", "T1", "Z0,10000,2;X7,26000a22051327", "z0,10000,2",
		"Z1,10002,2;X6,220132003327", "Z2,800000,4", "z2,800000,4", "Z4,ffffff00,ff", "qSupported:swbreak+", "qC", "qfThreadInfo", "qsThreadInfo",
		"qXfer:features:read:target.xml:10,40", "qXfer:threads:read::0,fff", "qXfer:threads:read::5,1", "qXfer:exec-file:read::0,ff",
		"qRcmd,72616e6b732030", "qRcmd,737461747573", "vCont?", "vCont;s:1", "vCont;r10000,10004:2", "vCont;S05:1;c", "s",
	}
	pieces := []string{"", ",", ":", ";", "=", "-1", "0", "X", "ffffffffffffffff", "fffffffffffffffff", "7fffffff", "}", "*", "\x00", "\xff", "21", "05"}
	random := rand.New(rand.NewPCG(1, 2))
	for _, isa := range []string{"rv32", "mips"} {
		var c *client
		for range 4000 {
			if c == nil {
				d := startSubject(t, isa, 2)
				c = d.connect()
			}
			packet := seeds[random.IntN(len(seeds))]
			for range random.IntN(3) {
				from := random.IntN(len(packet) + 1)
				to := min(from+random.IntN(4), len(packet))
				packet = packet[:from] + pieces[random.IntN(len(pieces))] + packet[to:]
			}
			if strings.HasPrefix(c.ask(packet), "W") {
				c = nil
			}
		}
		if c != nil {
			c.expect("qAttached", "1")
		}
	}
}
